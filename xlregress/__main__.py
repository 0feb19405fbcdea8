from xlregress.cli import main

main()
