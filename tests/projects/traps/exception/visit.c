int visit(int count, void (*visitor)(int)) {
  for (int i = 0; i < count; ++i) visitor(i);
  return count;
}
