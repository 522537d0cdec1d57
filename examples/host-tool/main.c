#include <stdio.h>
#include <string.h>

#include "codec.h"
#include "self_test.h"

static int fail(const char* message) {
  fprintf(stderr, "squeeze: %s\n", message);
  return 1;
}

int main(int argc, char** argv) {
  const char* mode = argc == 2 ? argv[1] : "";
  if (strcmp(mode, "--self-test") == 0) return !self_test();
  const bool packing = strcmp(mode, "--pack") == 0;
  if (!packing && strcmp(mode, "--unpack") != 0) {
    return fail("usage: squeeze --pack|--unpack <input >output, or squeeze --self-test");
  }

  struct buffer in = {0}, out = {0};
  for (int byte; (byte = getchar()) != EOF;) buffer_put(&in, (uint8_t)byte);
  if (ferror(stdin)) return fail("cannot read the input");
  if (packing) {
    archive_pack(&in, &out);
  } else if (!archive_unpack(&in, &out)) {
    return fail("the input is damaged, or was not packed by squeeze");
  }
  if (out.size > 0) fwrite(out.data, 1, out.size, stdout);
  return fflush(stdout) != 0 || ferror(stdout) ? fail("cannot write the output") : 0;
}
