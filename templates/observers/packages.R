# Tells `cockpit run` which packages this R process loaded. R runs this file at start-up, through R_TESTS.
local({
  log <- Sys.getenv("COCKPIT_RUN_LOG")

  write_record <- function(...) {
    fields <- lapply(c(as.character(Sys.getpid()), ...), function(field) c(charToRaw(field), as.raw(0)))
    bytes <- unlist(fields)
    # A record ends with this byte in place of its last NUL.
    bytes[length(bytes)] <- as.raw(0x1e)
    connection <- file(log, "ab")
    on.exit(close(connection))
    writeBin(bytes, connection)
  }

  report <- function() {
    write_record("package-folders", .libPaths())
    for (name in setdiff(loadedNamespaces(), "base")) {
      folder <- getNamespaceInfo(name, "path")
      # The packages that come with R have its version, which is recorded with the program.
      priority <- readRDS(file.path(folder, "Meta", "package.rds"))$DESCRIPTION["Priority"]
      if (!identical(unname(priority), "base")) write_record("r-package", dirname(folder), name)
    }
  }

  if (file.exists(log)) {
    invisible(reg.finalizer(globalenv(), function(environment) try(report(), silent = TRUE), onexit = TRUE))
  }
})
