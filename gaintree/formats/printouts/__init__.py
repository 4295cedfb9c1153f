"""Read the trees that scikit-learn, Weka, rpart and gaintree print. Nothing in them is run."""
