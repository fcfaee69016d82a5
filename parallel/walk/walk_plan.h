/* A walk takes one point, or one on each side, through a list of isogeny steps. Its plan is a task
 * graph that depends on public numbers only.
 *
 * Curve s is the domain of step s. Points live in numbered slots: the root node's come first, then
 * the auxiliary points', then one or two for each further node of the strategy. */
#pragma once

#include "degree_plan.h"
#include "sharing_costs.h"

enum { ROOT_SLOT = 0, FIRST_AUXILIARY_SLOT = 2 };

/* Several kernel tables let stored points lag behind the curve, and so fill idle time later. */
enum { USUAL_TABLES = 8, MAX_TABLES = 16, MAX_LADDERS = 16 };

/* A shortcut's modulus fits a limb with room to double. */
enum { MAX_SHORTCUT_BITS = 62 };

typedef enum task_kind {
    TASK_XMUL,
    TASK_XMUL_CHOSEN,   /* first takes the point of a pair that is on a given step's side */
    TASK_XMUL_OPPOSITE, /* multiplies a pair, for each step only on the other side than it */
    TASK_DOUBLINGS,     /* the two halves of a ladder, by a product of factors or a secret */
    TASK_ADDITIONS,
    TASK_THREE_POINT_LADDER, /* both halves of the secret's, as one task */
    TASK_CLEAR,    /* takes the factors that have no chains out of one of the root's points */
    TASK_LEGENDRE, /* finds the sides of an unsorted root's points */
    TASK_KPS,
    TASK_POWERS,       /* for xISOG */
    TASK_CODOMAIN_E_J, /* where E_J is kept: of one item, for the vector of blocks in `part.index`
                        */
    TASK_POINT_E_J,
    TASK_CODOMAIN_RESULTANT,
    TASK_XISOG,
    TASK_RECOVER, /* the codomain, from the auxiliary points */
    TASK_POINT_RESULTANT,
    TASK_XEVAL,
} task_kind;

typedef struct walk_task {
    task_kind kind;
    uint32_t step; /* for a chain, its curve */
    /* A chain's factors; a ladder's bits; unchained steps; the members of the codomain's pair; or
     * pushed points, in `slot_list`. */
    span range;
    union {
        struct {
            uint32_t source, target, points, chooser;
            xmul_method method;
        } chain;
        /* `spare` and the next slot hold the point being doubled and the ladder's rest. */
        struct {
            uint32_t slot, spare, side, index;
        } ladder;
        /* KPS's chunk, or a resultant's chunk. xISOG and xEVAL join `count` chunks, or compute the
         * whole resultants themselves if it is 0. */
        struct {
            uint32_t index, count;
        } part;
    };
} walk_task;

/* A long chain as a right-to-left ladder. Its doubles are noted from `first_note` on, in a ring of
 * at most LADDER_RING for each side. */
typedef struct walk_ladder {
    span factors; /* empty for the secret */
    uint32_t bits, first_note;
} walk_ladder;

enum { LADDER_RING = 512 };

typedef struct walk_spec {
    walk_setting *setting;
    strategy_kind strategy;
    const degree_plan *const *steps;
    uint32_t step_count;
    const multiplier *const *cofactor; /* what the root is multiplied by first */
    uint32_t cofactor_count;
    uint32_t unchained_steps; /* if not 0, the walk clears those of its group order before that */
    /* If not 0, the root is instead P + [k] Q for a basis of the steps' torsion and a secret k of
     * this many bits, and no kernel can fail. */
    uint32_t secret_bits;
    /* The first node of at most MAX_SHORTCUT_BITS is not a multiple of that root. Spare workers
     * multiply the basis meanwhile, and a short ladder by k modulo the node's order follows. The
     * search sets this where it pays. */
    bool shortcut;
    /* If not 0, nodes have one point but the root has two, and the steps from this one on take the
     * second. */
    uint32_t second_side;
    bool any_order;               /* the plan may rearrange the steps */
    bool often_used;              /* so worth a longer search */
    const uint32_t *split_points; /* if set, the tree to take */
} walk_spec;

typedef struct walk_plan {
    const degree_plan **steps;
    const multiplier **factors; /* the steps' degrees, then the cofactor */
    uint32_t *leaf_slots;       /* by step */
    span *pushed;               /* by step, in `slot_list` */
    uint32_t *split_points;     /* the tree, as in strategy.h */
    uint32_t step_count, factor_count;
    walk_ladder ladders[MAX_LADDERS];
    uint32_t ladder_count, note_count;
    uint32_t longest_ladder; /* in bits */
    uint32_t secret_bits;    /* if not 0, the secret's ladder is the only one */
    bool unsorted_root;
    uint32_t basis_slots[3]; /* where that expects P, Q and P - Q */
    uint32_t shortcut_slot;  /* the first of three for their copies, */
    span shortcut_steps;     /* unless this is empty */
    walk_task *tasks;
    uint32_t *slot_list;
    uint32_t slot_count;
    uint32_t table_count; /* step s uses kernel table s mod table_count */
    uint32_t most_chunks;
    schedule order;
    uint32_t element_bytes;
    size_t memory_size;
} walk_plan;

static inline uint32_t walk_task_chunks(const walk_task *task) {
    return task->part.count > 0 ? task->part.count : 1;
}

static inline bool is_E_J(const walk_task *task) {
    return task->kind == TASK_CODOMAIN_E_J || task->kind == TASK_POINT_E_J;
}

/* The model may have fewer lanes than the plan was made for. */
double walk_task_cost(cost_model *model, const walk_plan *plan, const walk_task *task);

/* The schedule's `bytes`. A kind of task that it does not name hands over one point. */
double walk_bytes(const void *owner, uint32_t before, uint32_t after);

/* What making it took, in units of one task's planning: the searches are quadratic in the steps. */
static inline double walk_planning_units(const walk_plan *plan) {
    return plan->order.count + (double)plan->step_count * plan->step_count / 8;
}

/* Gives a plan that has its steps and its tree the tasks, slots and schedule. False if memory runs
 * out. */
bool walk_graph_build(walk_plan *plan, const walk_spec *spec);

/* NULL if memory runs out. The degree plans and multipliers must outlive the plan. */
walk_plan *walk_plan_create(const walk_spec *spec);
void walk_plan_destroy(walk_plan *plan);
