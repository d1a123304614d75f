/* The configuration of wolfSSL that all its settings share: RSA alone, on the stack. */
#define WOLFCRYPT_ONLY
#define SINGLE_THREADED
#define NO_FILESYSTEM
#define WOLFSSL_NO_SOCK
#define WOLFSSL_USER_IO
#define WOLFSSL_NO_MALLOC
#define WOLFSSL_SP_NO_MALLOC
#define NO_WOLFSSL_MEMORY
#define NO_ASN_TIME
#define WC_NO_RNG
#define NO_DH
#define NO_DSA
#define NO_RSA_BOUNDS_CHECK
#define SP_WORD_SIZE 32
#define SIZEOF_LONG_LONG 8
#define SP_INT_BITS PEER_BITS
#define WOLFSSL_SP_NO_3072
#if PEER_BITS == 4096
#define WOLFSSL_SP_4096
#endif

/* Its Thumb assembly needs r7, which arrays of variable length would take for a frame pointer. */
#ifdef WOLFSSL_SP_ARM_THUMB
#define WOLFSSL_SP_NO_DYN_STACK
#endif
