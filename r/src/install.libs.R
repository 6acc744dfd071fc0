# The GPU modules go beside the package's library, where the core looks for them.
destination <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
dir.create(destination, recursive = TRUE, showWarnings = FALSE)
built <- c(paste0("tacheo", SHLIB_EXT), Sys.glob("symbols.rds"), Sys.glob("modules/*"))
file.copy(built, destination, overwrite = TRUE)
