find_package(dlib REQUIRED)
# Its interface has C++ types, so it must share the statically linked C++ runtime.
find_library(DLIB_ARCHIVE NAMES libdlib.a REQUIRED)
smartest_layer(search USES config PRIVATE "${DLIB_ARCHIVE}" dlib::dlib)
