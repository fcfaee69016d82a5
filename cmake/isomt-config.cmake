# isomt::isomt and isomt::shared are the shared library, and isomt::static is the archive.
include("${CMAKE_CURRENT_LIST_DIR}/isomt-targets.cmake")

if(NOT TARGET isomt::shared)
  add_library(isomt::shared INTERFACE IMPORTED)
  set_target_properties(isomt::shared PROPERTIES INTERFACE_LINK_LIBRARIES isomt::isomt)
endif()
