// Loads an ARFF file, of which so many rows are to grow from. Then, for each line (folds, a learner, its
// options), fits and answers with the processor's seconds, the nodes, and the accuracy on the other rows.

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.AdditionalMeasureProducer;
import weka.core.Instances;

public class Fit {
    static double clock() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
    }

    public static void main(String[] arguments) throws Exception {
        Instances all = new Instances(new BufferedReader(new FileReader(arguments[0])));
        all.setClassIndex(all.numAttributes() - 1);
        int size = Integer.parseInt(arguments[1]);
        Instances rows = new Instances(all, 0, size), heldOut = new Instances(all, size, all.numInstances() - size);
        System.out.println("ready");
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
        for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
            String[] words = job.split(" ");
            String[] options = Arrays.copyOfRange(words, 2, words.length);
            Classifier learner = Classifier.forName("weka.classifiers.trees." + words[1], options);
            int folds = Integer.parseInt(words[0]);
            double start = clock();
            if (folds > 1) {
                new Evaluation(rows).crossValidateModel(learner, rows, folds, new Random(1));
                System.out.println(clock() - start + " 0 nan");
            } else {
                learner.buildClassifier(rows);
                double seconds = clock() - start;
                int nodes = (int) ((AdditionalMeasureProducer) learner).getMeasure("measureTreeSize");
                Evaluation judged = new Evaluation(rows);
                judged.evaluateModel(learner, heldOut);
                System.out.println(seconds + " " + nodes + " " + judged.pctCorrect() / 100);
            }
        }
    }
}
