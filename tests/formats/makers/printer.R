# Reads one job a line: a file to write, a TSV file whose last column is the target, digits, and a way to grow.
# Writes the printed tree to that file, and a line with the answer for each row, tab-separated.

library(rpart)
for (job in strsplit(readLines("stdin"), "\t")) {
  rows <- read.delim(job[2], stringsAsFactors = TRUE, na.strings = "?", check.names = FALSE, quote = "")
  formula <- as.formula(paste0("`", tail(names(rows), 1), "` ~ ."))
  extra <- switch(job[4],
    plain = list(),
    stump = list(cp = 1),
    deep = list(cp = 0.001, minsplit = 6),
    weights = list(weights = seq_len(nrow(rows)) %% 3 + 0.5),
    loss = list(parms = list(loss = matrix(c(0, 5, 1, 0), 2)))
  )
  tree <- do.call(rpart, c(list(formula, rows, xval = 0), extra))
  capture.output(print(tree, digits = as.integer(job[3])), file = job[1])
  answers <- if (tree$method == "class") predict(tree, rows, type = "class") else predict(tree, rows)
  cat(paste(as.character(answers), collapse = "\t"), "\n", sep = "")
}
