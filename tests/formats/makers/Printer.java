// Reads one job a line, as tab-separated words: a file to write, an ARFF file, J48 or Id3, and its options.
// Writes the whole run to that file, and a line with the class of each row, tab-separated.

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;

public class Printer {
    public static void main(String[] arguments) throws Exception {
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
        for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
            List<String> words = Arrays.asList(job.split("\t"));
            List<String> options = new ArrayList<>(words.subList(3, words.size()));
            Classifier tree = learner(words.get(2), options);
            options.addAll(List.of("-t", words.get(1), "-no-cv"));
            String run = Evaluation.evaluateModel(learner(words.get(2), List.of()), options.toArray(new String[0]));
            Files.writeString(Path.of(words.get(0)), run);

            Instances rows = new Instances(Files.newBufferedReader(Path.of(words.get(1))));
            rows.setClassIndex(rows.numAttributes() - 1);
            tree.buildClassifier(rows);
            List<String> answers = new ArrayList<>();
            for (int row = 0; row < rows.numInstances(); row++) {
                answers.add(rows.classAttribute().value((int) tree.classifyInstance(rows.instance(row))));
            }
            System.out.println(String.join("\t", answers));
        }
    }

    static Classifier learner(String name, List<String> options) throws Exception {
        String[] words = options.toArray(new String[0]);
        return (Classifier) weka.core.Utils.forName(Classifier.class, "weka.classifiers.trees." + name, words);
    }
}
