#include "driver.h"
#include "toy.h"

int drive_chacha20_stream(uint8_t *output, const message_job *job, void *prepared)
{
    toy_encrypt(output, BYTES(job->data), job->key->bytes, job->nonce->bytes);
    return 0;
}
