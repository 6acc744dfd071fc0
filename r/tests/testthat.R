library(testthat)
library(tacheo)

test_check("tacheo")
