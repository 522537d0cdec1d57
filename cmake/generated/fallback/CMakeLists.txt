# Written by Smartest. What FetchContent finds in a tree configured with ../toolchain.cmake, so
# that it needs no network.
find_package(Smartest REQUIRED)
