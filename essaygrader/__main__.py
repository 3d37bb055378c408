from essaygrader.cli import main

main()
