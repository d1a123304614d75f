/* What the drivers for Mbed TLS 2.28 and 3.6 share. */
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "mbedtls/version.h"

#define IS_VERSION_2 (MBEDTLS_VERSION_MAJOR == 2)

static inline int random_bytes(void *unused, unsigned char *output, size_t length)
{
    (void)unused;
    return driver_random(output, length);
}

#define RANDOM random_bytes, NULL
