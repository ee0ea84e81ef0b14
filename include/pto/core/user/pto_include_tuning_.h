/* A name in quotes is first sought beside the file that includes it. So this file is alone in its
 * folder, where no header of the library can hide the user's. */
#ifndef PTO_CORE_USER_PTO_INCLUDE_TUNING_H_
#define PTO_CORE_USER_PTO_INCLUDE_TUNING_H_

#ifdef PTO_TUNING
#include PTO_TUNING
#endif

#endif
