from netres.cli.main import main

raise SystemExit(main())
