// Reads one job a line, as tab-separated words: an ARFF file, then "mdl" or the options of J48.
// Writes one line of JSON for each.

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.supervised.attribute.Discretize;

public class Trees {
    public static void main(String[] arguments) throws Exception {
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
        for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
            String[] words = job.split("\t");
            Instances rows = new Instances(new BufferedReader(new FileReader(words[0])));
            rows.setClassIndex(rows.numAttributes() - 1);
            String[] options = Arrays.copyOfRange(words, 1, words.length);
            System.out.println(Arrays.asList(options).contains("mdl") ? edges(rows) : tree(rows, options));
        }
    }

    /** By feature, the edges of its bins, or null. */
    static String edges(Instances rows) throws Exception {
        Discretize bins = new Discretize();
        bins.setInputFormat(rows);
        Filter.useFilter(rows, bins);
        List<String> edges = new ArrayList<>();
        for (int feature = 0; feature < rows.classIndex(); feature++) {
            edges.add(Arrays.toString(bins.getCutPoints(feature)));
        }
        return edges.toString();
    }

    /** The nodes in preorder, and the probabilities of the classes for each training row. */
    static String tree(Instances rows, String[] options) throws Exception {
        J48 learner = new J48();
        learner.setOptions(options);
        learner.buildClassifier(rows);
        List<String> nodes = new ArrayList<>(), chances = new ArrayList<>();
        list(field(J48.class, "m_root", learner), 0, rows, nodes);
        for (int row = 0; row < rows.numInstances(); row++) {
            chances.add(Arrays.toString(learner.distributionForInstance(rows.instance(row))));
        }
        return List.of(nodes, chances).toString();
    }

    /** A node is its depth, its feature or -1, its threshold or NaN, and its weight. */
    static void list(Object node, int depth, Instances rows, List<String> nodes) throws Exception {
        ClassifierSplitModel model = (ClassifierSplitModel) field(ClassifierTree.class, "m_localModel", node);
        boolean leaf = (Boolean) field(ClassifierTree.class, "m_isLeaf", node);
        int feature = leaf ? -1 : ((C45Split) model).attIndex();
        boolean cut = !leaf && rows.attribute(feature).isNumeric();
        Object threshold = cut ? field(C45Split.class, "m_splitPoint", model) : Double.NaN;
        nodes.add(List.of(depth, feature, threshold, model.distribution().total()).toString());
        for (Object child : leaf ? new Object[0] : (Object[]) field(ClassifierTree.class, "m_sons", node)) {
            list(child, depth + 1, rows, nodes);
        }
    }

    static Object field(Class<?> owner, String name, Object of) throws Exception {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(of);
    }
}
