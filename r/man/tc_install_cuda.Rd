\name{tc_install_cuda}
\alias{tc_install_cuda}
\title{Install a prebuilt CUDA module}
\description{
  For systems whose R toolchain cannot build CUDA. Checks a module's checksum and interface version before
  anything is loaded, puts it in the user's data directory and loads it. Later R processes find it there.
  A mismatch installs nothing.
}
\usage{tc_install_cuda(from = NULL, sha256 = NULL)}
\arguments{
  \item{from}{A file or a URL.}
  \item{sha256}{Its checksum. Both default to the manifest that a release build puts in the package.}
}
\value{The installed file's path, invisibly.}
\examples{
not_a_module <- tempfile()
writeLines("text", not_a_module)
try(tc_install_cuda(not_a_module, sha256 = "0"))
}
