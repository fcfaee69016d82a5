/* What -mbranch-protection asks of assembly. The linker marks a library as protected only if every
 * object has this note. The routines are leaves that keep their return address in its register, so
 * they suit pointer authentication and the guarded control stack as they are. */

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define BTI_C hint #34 /* the landing pad of an indirect call */
#define FEATURE_BTI 1
#else
#define BTI_C
#define FEATURE_BTI 0
#endif

#ifdef __ARM_FEATURE_PAC_DEFAULT
#define FEATURE_PAC 2
#else
#define FEATURE_PAC 0
#endif

#ifdef __ARM_FEATURE_GCS_DEFAULT
#define FEATURE_GCS 4
#else
#define FEATURE_GCS 0
#endif

#if FEATURE_BTI | FEATURE_PAC | FEATURE_GCS
	.pushsection .note.gnu.property, "a"
	.p2align 3
	.long 4, 16, 5 /* the sizes of the name and of the property; NT_GNU_PROPERTY_TYPE_0 */
	.asciz "GNU"
	.long 0xc0000000, 4 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND, and its size */
	.long FEATURE_BTI | FEATURE_PAC | FEATURE_GCS, 0
	.popsection
#endif
