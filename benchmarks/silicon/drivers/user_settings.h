/* What all of wolfSSL's rows share: the choices of its STM32Cube and ESP-IDF templates that bear on time. */
#define WOLFCRYPT_ONLY
#define SINGLE_THREADED
#define NO_FILESYSTEM
#define WOLFSSL_NO_SOCK
#define WOLFSSL_USER_IO
#define NO_WRITEV
#define NO_ASN_TIME
#define NO_ASN
#define NO_CERTS
#define NO_PWDBASED
#define NO_DH
#define NO_DSA
#define NO_SHA
#define NO_MD5
#define NO_HMAC
#define WC_NO_RSA_OAEP
#define SIZEOF_LONG_LONG 8
#define WOLFSSL_GENERAL_ALIGNMENT 4
#define SP_WORD_SIZE 32
#define WC_RSA_BLINDING
#define TFM_TIMING_RESISTANT
#define HAVE_ECC
#define ECC_USER_CURVES
#define ECC_TIMING_RESISTANT
#define HAVE_CHACHA
#define HAVE_HASHDRBG
#define CUSTOM_RAND_GENERATE_SEED generate_seed
int generate_seed(unsigned char *output, unsigned size);

#ifdef STM32_TEMPLATE
#define WOLFSSL_SMALL_STACK
#define ECC_SHAMIR
#endif

#ifdef USE_FAST_MATH
#define ALT_ECC_SIZE
#endif

#ifdef FIXED_SIZES
#define WOLFSSL_SP
#define WOLFSSL_SP_MATH
#define WOLFSSL_HAVE_SP_RSA
#define WOLFSSL_HAVE_SP_ECC
#define WOLFSSL_SP_NO_3072
#endif

#ifdef CORTEX_M_ASSEMBLY
#define WOLFSSL_SP_ASM
#define WOLFSSL_SP_ARM_CORTEX_M_ASM
#endif

#ifdef WOLFSSL_ARMASM
#define WOLFSSL_ARMASM_INLINE
#define WOLFSSL_ARMASM_NO_HW_CRYPTO
#define WOLFSSL_ARMASM_NO_NEON
#define WOLFSSL_ARM_ARCH 7
#define HAVE_CURVE25519
#endif
