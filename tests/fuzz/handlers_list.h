/* Stands in for the generated list, so that route.c is fuzzed without the handlers. */
#define HANDLERS_LIST(X) X(sample)
