find_library(XXHASH_LIBRARY xxhash REQUIRED)
smartest_layer(support PRIVATE "${XXHASH_LIBRARY}")
target_link_libraries(smartest_support PUBLIC Threads::Threads)
target_compile_definitions(smartest_support PUBLIC SMARTEST_VERSION="${PROJECT_VERSION}")
