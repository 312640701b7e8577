/* It was handed in unfinished. */
int main(void) {
