/* Calls the library as sanitized.py asks. Each argument has an allocation of its exact size, so any overrun shows. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef uintptr_t word;
enum { PLACE, LOOK_UP, CALL, READ, FREE };

static void receive(void *into, size_t bytes)
{
    if (fread(into, 1, bytes, stdin) != bytes)
        exit(0);
}

int main(void)
{
    for (;;) {
        word request[10], reply = 0, *a = request + 2;
        char name[256] = {0};
        receive(request, sizeof request);
        switch (request[0]) {
        case PLACE:
            reply = (word)malloc(request[1]);
            receive((void *)reply, request[1]);
            break;
        case LOOK_UP:
            receive(name, request[1]);
            reply = (word)dlsym(RTLD_DEFAULT, name);
            break;
        case CALL:
            reply = ((word(*)(word, word, word, word, word, word, word, word))request[1])(a[0], a[1], a[2], a[3], a[4],
                                                                                        a[5], a[6], a[7]);
            break;
        case READ:
            fwrite((void *)request[1], 1, a[0], stdout);
            break;
        case FREE:
            free((void *)request[1]);
            break;
        }
        fwrite(&reply, sizeof reply, 1, stdout);
        fflush(stdout);
    }
}
