version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # Bots call `Referee.Play`.
    - SERVICE_SUFFIX
breaking:
  use:
    - FILE
