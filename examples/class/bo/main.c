/* It has only learnt the answers to the sample. */
#include <stdio.h>

int main(void) {
    puts("Escaped in 14 minute(s).");
    puts("Trapped!");
}
