# C++ in which most of a compile goes on the standard library's headers and
# templates.
set(JSONCPP "${UNPACKED}/libjsoncpp")
file(GLOB SOURCES "${JSONCPP}/src/lib_json/*.cpp")
add_executable(program jsontool/main.cpp ${SOURCES})
write_revision()
target_include_directories(program PRIVATE "${JSONCPP}/include")
target_compile_options(program PRIVATE -ffunction-sections -fdata-sections)
target_link_options(program PRIVATE -Wl,--gc-sections)
