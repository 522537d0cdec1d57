add_library(sdk INTERFACE)
target_sources(sdk INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/drivers/driver.c")
