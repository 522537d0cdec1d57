# A networked sensor. As in a vendor's project, lwIP and Mbed TLS are compiled
# whole, by their own CMake files, and the link keeps a small part of them.
set(HERE "${CMAKE_CURRENT_LIST_DIR}")
add_compile_options(-ffunction-sections -fdata-sections)
add_compile_definitions(MBEDTLS_USER_CONFIG_FILE=<mbedtls_board.h>)
include_directories("${HERE}")

set(ENABLE_PROGRAMS OFF)
set(ENABLE_TESTING OFF)
set(MBEDTLS_FATAL_WARNINGS OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # Its option() calls keep those values.
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
set(CMAKE_DISABLE_FIND_PACKAGE_Python3 ON)
add_subdirectory("${UNPACKED}/mbedtls" mbedtls EXCLUDE_FROM_ALL)

set(LWIP_DIR "${UNPACKED}/lwip")
set(LWIP_INCLUDE_DIRS "${LWIP_DIR}/src/include")
set(CMAKE_DISABLE_FIND_PACKAGE_Doxygen ON)
include("${LWIP_DIR}/src/Filelists.cmake")

add_executable(program gateway/board.c gateway/crypto.c gateway/main.c
                       ${lwipmqtt_SRCS} ${lwipsntp_SRCS})
write_revision()
target_include_directories(program PRIVATE ${LWIP_INCLUDE_DIRS})
target_link_libraries(program PRIVATE lwipcore mbedtls)
target_link_options(program PRIVATE "-T${HERE}/board.ld" -Wl,--gc-sections)
