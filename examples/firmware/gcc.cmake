include("${CMAKE_CURRENT_LIST_DIR}/board.cmake")
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_STANDARD_LIBRARIES_INIT -lgcc)
