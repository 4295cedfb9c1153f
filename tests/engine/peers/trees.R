# Reads one job a line: a CSV file whose target is y, then minsplit, minbucket and cp.
# Writes a line for each, with the number of every row's leaf. The children of node n are 2n and 2n + 1.

library(rpart)
for (job in strsplit(readLines("stdin"), "\t")) {
  rows <- read.csv(job[1], stringsAsFactors = TRUE)
  limits <- as.numeric(job[-1])
  tree <- rpart(y ~ ., rows, minsplit = limits[1], minbucket = limits[2], cp = limits[3], xval = 0)
  cat(rownames(tree$frame)[tree$where], "\n")
}
