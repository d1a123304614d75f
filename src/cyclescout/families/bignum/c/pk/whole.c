/* One exponentiation modulo n, of the input that the entry point has left in the workspace. */
#include "pk/pk.h"

CS_ROUTINE void cs_pk_whole(const cs_pk_request *request, cs_limb *workspace)
{
    CS_TRACE((), ());
    cs_pk_raise(workspace, request->key->whole, request->program->ring, request->program->power);
}
