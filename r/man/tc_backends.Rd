\name{tc_backends}
\alias{tc_backends}
\alias{tc_set_backend}
\alias{tc_events}
\title{Back ends and the dispatch log}
\description{Lists the back ends, sets the one for calls that name none, and shows where calls ran.}
\usage{
tc_backends()
tc_set_backend(backend)
tc_events(clear = FALSE)
}
\arguments{
  \item{backend}{\code{"cpu"} (the default, unless \env{TACHEO_BACKEND} is set); \code{"auto"} for a GPU where
    it wins; \code{"gpu"} for a GPU or a recorded fallback; or \code{"cuda"}, \code{"metal"} or
    \code{"vulkan"} to require that one. \env{TACHEO_STRICT=1} turns every fallback into an error.}
  \item{clear}{Whether to empty the log.}
}
\value{
  \code{tc_backends} gives a data frame with \code{compiled}, \code{available}, \code{device} and \code{reason}.
  \code{tc_set_backend} gives the previous choice, invisibly. \code{tc_events} gives the latest 1,024 calls.
}
\examples{
tc_backends()
previous <- tc_set_backend("auto")
tc_distance(diag(2))
tc_events(clear = TRUE)
tc_set_backend(previous)
}
