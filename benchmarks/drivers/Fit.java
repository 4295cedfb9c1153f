// Loads an ARFF file. Then, for each line (folds, a learner, its options), fits and answers with the nodes.

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.AdditionalMeasureProducer;
import weka.core.Instances;

public class Fit {
    public static void main(String[] arguments) throws Exception {
        Instances rows = new Instances(new BufferedReader(new FileReader(arguments[0])));
        rows.setClassIndex(rows.numAttributes() - 1);
        System.out.println("ready");
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
        for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
            String[] words = job.split(" ");
            String[] options = Arrays.copyOfRange(words, 2, words.length);
            Classifier learner = Classifier.forName("weka.classifiers.trees." + words[1], options);
            int folds = Integer.parseInt(words[0]);
            if (folds > 1) {
                new Evaluation(rows).crossValidateModel(learner, rows, folds, new Random(1));
                System.out.println(0);
            } else {
                learner.buildClassifier(rows);
                System.out.println((int) ((AdditionalMeasureProducer) learner).getMeasure("measureTreeSize"));
            }
        }
    }
}
