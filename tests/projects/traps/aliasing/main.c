void clear(float* value);
int run_workload(void);

static int word;
int* volatile as_integer = &word;
float* volatile as_float = (float*)&word;

int main(void) {
  int* const integer = as_integer;
  float* const real = as_float;
  *integer = 1;
  clear(real);
  return *integer != 0 || run_workload();
}
