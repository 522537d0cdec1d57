#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int run_workload(void);

/* Also notes in the file $LOADED which copy of the library it ran. */
int main(void) {
  Dl_info library;
  FILE* const notes = fopen(getenv("LOADED"), "a");
  dladdr(dlsym(RTLD_DEFAULT, "run_workload"), &library);
  fprintf(notes, "%s\n", library.dli_fname);
  fclose(notes);
  return run_workload();
}
