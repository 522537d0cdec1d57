extern "C" int visit(int count, void (*visitor)(int));
extern "C" int run_workload();

int main() {
  try {
    visit(5, [](int item) {
      if (item == 3) throw item;
    });
  } catch (int item) {
    return item != 3 || run_workload();
  }
  return 1;
}
