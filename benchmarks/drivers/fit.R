# Loads an ARFF file. Then, for each line (cp, folds), fits and answers with the number of nodes.

library(rpart)
rows <- read.csv(commandArgs(TRUE), FALSE, comment.char = "@", na.strings = "?", stringsAsFactors = TRUE)
names(rows)[ncol(rows)] <- "y"
jobs <- file("stdin", "r")
cat("ready\n")
while (length(job <- scan(jobs, nlines = 1, quiet = TRUE))) {
  control <- rpart.control(2, 1, cp = job[1], xval = job[2], maxcompete = 0, maxsurrogate = 0)
  tree <- rpart(y ~ ., rows, control = control)
  if (job[2]) {
    costs <- tree$cptable
    best <- which.min(costs[, "xerror"])
    tree <- prune(tree, costs[which(costs[, "xerror"] <= sum(costs[best, c("xerror", "xstd")]))[1], "CP"])
  }
  cat(nrow(tree$frame), "\n")
}
