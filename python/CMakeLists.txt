# The package's own copy of the library: one file, since a wheel holds no symbolic links.
isomt_library(isomt_python MODULE)
install(TARGETS isomt_python LIBRARY DESTINATION isomt)
