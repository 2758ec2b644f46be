/* The least that any program costs to start. */

int main(void)
{
	return 0;
}
