target_sources(app PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/extra.c")
