from vision_ref.cli.main import main

main()
