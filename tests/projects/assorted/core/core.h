int core_sum(const int* values, int count, int weight);
