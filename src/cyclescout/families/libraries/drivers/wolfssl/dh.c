#include <string.h>

#include "glue.h"

#include <wolfssl/wolfcrypt/dh.h>

void *prepare_dh_power(const dh_job *job)
{
    DhKey *key = calloc(1, sizeof *key);
    wc_InitDhKey(key);
    /* A trusted group is not tested for being prime. */
    wc_DhSetCheckKey(key, BYTES(job->prime), BYTES(job->generator), NULL, 0, 1, NULL);
    return key;
}

int drive_dh_power(uint8_t *output, const dh_job *job, void *key)
{
    word32 length = job->prime->length;
    int status = wc_DhAgree(key, output, &length, BYTES(job->exponent), BYTES(job->base));
    size_t dropped_zeros = job->prime->length - length;
    if (dropped_zeros) {
        memmove(output + dropped_zeros, output, length);
        memset(output, 0, dropped_zeros);
    }
    return status;
}
