/* Holds and locks. tests/e2e/test_images.py has the unpacking, which needs the real program. */

#include <pthread.h>

#include "base/cancel.h"
#include "base/digest.h"
#include "cloud/image/store.h"
#include "expect.h"

#define BASE "debian@12"
#define RACES 20

static const char *here(const char *name)
{
	char directory[4 * KIB];

	return path_join(a, getcwd(directory, sizeof directory), name);
}

static struct image add(const char *base, const char *content)
{
	SCOPED(arena_free) struct arena scope = { 0 };
	const char *digest = sha256_hex(a, content, strlen(content));
	json_t *facts = json_keep(a, json_pack("{s:s}", "digest", digest));
	struct image image;

	expect_ok(image_store_prepare(here(IMAGE_STORE), e));

	const struct draft *draft = image_draft_new(&scope, here(IMAGE_STORE), e);
	expect_ok(draft);
	put_file(path_join(a, draft->path, DRAFT_ROOT "/content"), content);
	expect_ok(image_store_commit(a, draft, (struct image_naming){ base, digest }, facts, &image,
				     e));
	return image;
}

static void hold(struct image image, const char *holder)
{
	put_file(holder, "");
	expect_ok(image_hold(here(IMAGE_STORE), image.digest, here(holder), e));
}

TEST(a_held_image_cannot_be_removed)
{
	const char *store = here(IMAGE_STORE);
	struct image image = add(BASE, "one");

	hold(image, "machines/10");
	hold(image, "machines/9");
	hold(image, "machines/9");
	expect_refused(image_store_remove(store, BASE, e), "2 machines: machines/9, machines/10");

	expect_ok(image_release(store, image.digest, here("machines/9"), e));
	expect_ok(image_release(store, image.digest, here("machines/9"), e));
	expect_refused(image_store_remove(store, BASE, e), "1 machine: machines/10");

	/* As when a controller is killed. */
	expect_ok(tree_remove("machines", e));
	expect_ok(image_store_remove(store, BASE, e));
	assert_false(dir_exists(image.root));
	expect_refused(image_find(a, store, BASE, &(struct image){ 0 }, e), "geas add-image " BASE);
	expect_refused(image_hold(store, image.digest, here("late"), e), "has been removed");
	assert_int_equal(e->code, ERR_TRY_AGAIN);
}

TEST(a_replaced_image_goes_with_its_last_holder)
{
	const char *store = here(IMAGE_STORE);
	struct image old = add(BASE, "old"), found;
	struct stored_images list;

	hold(old, "first");
	hold(old, "second");
	add(BASE, "new");
	expect_ok(image_find(a, store, BASE, &found, e));
	assert_string_equal(content_of(path_join(a, found.root, "content")), "new");
	expect_ok(image_store_list(a, store, &list, e));
	assert_int_equal(list.count, 2);
	assert_true(!list.items[0].replaced && list.items[1].replaced);
	expect_strings(list.items[1].holders, "first second");

	expect_ok(image_release(store, old.digest, here("first"), e));
	assert_true(dir_exists(old.root));
	expect_ok(image_release(store, old.digest, here("second"), e));
	assert_false(dir_exists(old.root));
	assert_true(dir_exists(found.root));
}

struct holder {
	const char *store, *digest, *path;
	bool holds;
};

static void *try_to_hold(void *context)
{
	struct holder *holder = context;
	struct err failure;

	holder->holds = image_hold(holder->store, holder->digest, holder->path, &failure);
	return NULL;
}

TEST(of_a_hold_and_a_removal_exactly_one_wins)
{
	struct holder holder = { here(IMAGE_STORE), .path = here("machine") };
	struct image image = add(BASE, "one");

	put_file(holder.path, "");
	holder.digest = image.digest;
	for (int i = 0; i < RACES; i++) {
		pthread_t thread;

		if (!dir_exists(image.root))
			add(BASE, "one");
		assert_int_equal(pthread_create(&thread, NULL, try_to_hold, &holder), 0);
		usleep((useconds_t)pick(200));

		bool removed = image_store_remove(holder.store, BASE, e);
		pthread_join(thread, NULL);
		assert_int_not_equal(removed, holder.holds);
		assert_int_equal(dir_exists(image.root), holder.holds);
		expect_ok(image_release(holder.store, image.digest, holder.path, e));
	}
}

TEST(a_wait_for_the_store_can_be_cancelled)
{
	const char *store = here(IMAGE_STORE);
	struct image image = add(BASE, "one");
	SCOPED(fd_close) int lock = image_store_lock(store, e);
	struct cancel cancel = { 0 };

	cancel_enter(&cancel);
	cancel_request(&cancel);
	expect_refused(image_obtain(a, store, BASE, NULL, &image, e),
		       "cannot lock the image store");
	cancel_enter(NULL);
}

TEST(with_no_server_the_advice_is_to_add_an_image)
{
	const json_t *offline = json("{'image-metadata-defaults-disabled': true}");
	struct image image;

	expect_refused(image_obtain(a, here(IMAGE_STORE), "plan9@4", offline, &image, e),
		       "\"geas add-image plan9@4 FILE\", or set image-metadata-url");
	assert_int_equal(e->code, ERR_NOT_FOUND);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_held_image_cannot_be_removed),
		CASE(a_replaced_image_goes_with_its_last_holder),
		CASE(of_a_hold_and_a_removal_exactly_one_wins),
		CASE(a_wait_for_the_store_can_be_cancelled),
		CASE(with_no_server_the_advice_is_to_add_an_image),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
