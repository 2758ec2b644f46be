rewrites:
- departure: own-advice
  juju: ^ERROR No controllers registered\.\n
  geas: ERROR No controllers registered.\n\nStart one with "juju bootstrap", or join one with "juju register".\n
answers:
  add-ssh-key nonsense:
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR cannot add key "nonsense": invalid ssh key: nonsense; expected the whole text of a .pub file, such as "ssh-ed25519 AAAA... comment"
  remove-ssh-key nobody:
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR cannot remove key id "nobody": key not found: nobody
  remove-ssh-key juju-client-key:
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR cannot remove key id "juju-client-key": may not delete internal key: juju-client-key
  change-user-password --reset:
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR You cannot reset your own password.
      If you want to change it, please call `juju change-user-password` without --reset option.
  change-user-password admin --reset:
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR You cannot reset your own password.
      If you want to change it, please call `juju change-user-password` without --reset option.
  'a stranger: whoami':
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR There is no current controller.
      Run juju controllers to see available controllers.
  'ana: whoami #2':
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR You are not logged in to controller "team" and model "".
      Run juju login if you want to login.
  change-user-password bob --reset:
    departure: invitation-on-stdout
    stderr: |
      Password for "bob" has been reset.
    stdout: |
      Ask the user to run:
           juju register <token>
  remove-user cy --yes:
    departure: removed-user
    stderr: |
      ERROR failed to delete user "cy": user "cy" not found
  'after revoking more than was held: users compare':
    departure: revoke-never-raises
    stdout: |
      Name    Display name  Access  Last connection
      admin*  admin         admin   <ago>
      bob                   read    never connected
      cy                    read    never connected
  destroy-model compare --no-prompt:
    departure: truer-error
    stderr: |
      ERROR the operation has been blocked (operation is blocked); to allow it, run "juju enable-command destroy-model -m admin/compare"
  'ana: disabled-commands --all':
    departure: truer-error
    exit: 1
    stderr: |
      ERROR permission denied (unauthorized access)
  'ana: login --no-prompt':
    departure: login-without-name
    stderr: |
      ERROR cannot log into controller "team": cannot deduce user, please pass --user with --no-prompt
  'asked: login':
    departure: login-without-name
    exit: 0
    stderr: |
      Enter username: please enter password for ana on team:
      Welcome, ana. You are now logged into "team".

      Current model set to "admin/compare".
  'reader: disable-command all':
    departure: call-error
    stderr: |
      ERROR permission denied (unauthorized access)
  add-ssh-key 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl twice':
    departure: failure-exit
    exit: 1
    stderr: |
      ERROR cannot add key "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl twice": duplicate ssh key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl twice
  show-user nobody:
    departure: failed-output
    stdout: ''
  show-user b/ad:
    departure: failed-output
    stdout: ''
  'show-user cy #3':
    departure: failed-output
    stdout: ''
  'ana: show-user bob':
    departure: failed-output
    stdout: ''
