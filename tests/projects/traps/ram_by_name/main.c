void erase_page(void);
void program_page(void);

int main(void) {
  erase_page();
  program_page();
  return 0;
}
