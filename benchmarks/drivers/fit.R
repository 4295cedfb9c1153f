# Loads an ARFF file, of which so many rows are to grow from. Then, for each line (cp, folds), fits and
# answers with the processor's seconds, the nodes, and the accuracy on the other rows.

library(rpart)
rows <- read.csv(commandArgs(TRUE)[1], FALSE, comment.char = "@", na.strings = "?", stringsAsFactors = TRUE)
names(rows)[ncol(rows)] <- "y"
training <- seq_len(as.integer(commandArgs(TRUE)[2]))
held_out <- rows[-training, ]
rows <- rows[training, ]
clock <- function() sum(proc.time()[1:2])
jobs <- file("stdin", "r")
cat("ready\n")
while (length(job <- scan(jobs, nlines = 1, quiet = TRUE))) {
  start <- clock()
  control <- rpart.control(2, 1, cp = job[1], xval = job[2], maxcompete = 0, maxsurrogate = 0)
  tree <- rpart(y ~ ., rows, control = control)
  if (job[2]) {
    costs <- tree$cptable
    best <- which.min(costs[, "xerror"])
    tree <- prune(tree, costs[which(costs[, "xerror"] <= sum(costs[best, c("xerror", "xstd")]))[1], "CP"])
  }
  seconds <- clock() - start
  cat(seconds, nrow(tree$frame), mean(predict(tree, held_out, type = "class") == held_out$y), "\n")
}
