# Each link flashes the board, which here is a log, and signs the image in place.
add_firmware(../board/main.c)
add_custom_command(
  TARGET app POST_BUILD
  COMMAND sh -c "echo flashed >> \"$0\"; echo signature >> \"$1\"" "${CMAKE_BINARY_DIR}/board.log"
          $<TARGET_FILE:app>
  COMMENT "Flashing the board"
  VERBATIM)
