disabled-commands:
  exit: 0
  stderr: |
    No commands are currently disabled.
disabled-commands --format json:
  exit: 0
  stdout: |
    []
disabled-commands --format yaml:
  exit: 0
  stdout: |
    []
disabled-commands --all:
  exit: 0
  stderr: |
    No commands are currently disabled.
disabled-commands --all --format json:
  exit: 0
  stdout: |
    []
disabled-commands --all --format yaml:
  exit: 0
  stdout: |
    []
disable-command:
  exit: 2
  stderr: |
    ERROR missing command set (all, destroy-model, remove-object)
disable-command fly:
  exit: 2
  stderr: |
    ERROR bad command set, valid options: all, destroy-model, remove-object
enable-command:
  exit: 2
  stderr: |
    ERROR missing command set (all, destroy-model, remove-object)
enable-command fly:
  exit: 2
  stderr: |
    ERROR bad command set, valid options: all, destroy-model, remove-object
enable-command all:
  exit: 0
disable-command destroy-model:
  exit: 0
destroy-model compare --no-prompt:
  exit: 1
  stderr: |
    Destroying modelERROR cannot destroy model: the operation has been blocked
disable-command remove-object ask Ana:
  exit: 0
disable-command all 'not today':
  exit: 0
'three: disabled-commands':
  exit: 0
  stdout: |
    Disabled commands  Message
    destroy-model
    remove-object      ask Ana
    all                not today
'three: disabled-commands --format json':
  exit: 0
  stdout: |
    [{"command-set":"destroy-model"},{"command-set":"remove-object","message":"ask Ana"},{"command-set":"all","message":"not today"}]
'three: disabled-commands --format yaml':
  exit: 0
  stdout: |
    - command-set: destroy-model
    - command-set: remove-object
      message: ask Ana
    - command-set: all
      message: not today
'three: disabled-commands --all':
  exit: 0
  stdout: |
    Name     Model UUID                            Owner  Disabled commands
    compare  <uuid>  admin  all, destroy-model, remove-object
'three: disabled-commands --all --format json':
  exit: 0
  stdout: |
    [{"name":"compare","model-uuid":"<uuid>","owner":"admin","disabled-commands":["all","destroy-model","remove-object"]}]
'three: disabled-commands --all --format yaml':
  exit: 0
  stdout: |
    - name: compare
      model-uuid: <uuid>
      owner: admin
      disabled-commands:
      - all
      - destroy-model
      - remove-object
model-config ftp-proxy=x:
  exit: 1
  stderr: |
    ERROR not today (operation is blocked)
set-model-constraints mem=1G:
  exit: 1
  stderr: |
    ERROR not today (operation is blocked)
add-ssh-key 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl':
  exit: 1
  stderr: |
    ERROR not today (operation is blocked)
disable-command all again:
  exit: 0
enable-command remove-object:
  exit: 0
'disabled-commands #2':
  exit: 0
  stdout: |
    Disabled commands  Message
    destroy-model
    all                again
enable-destroy-controller:
  exit: 0
'disabled-commands #3':
  exit: 0
  stderr: |
    No commands are currently disabled.
add-ssh-key:
  exit: 2
  stderr: |
    ERROR no ssh key specified
remove-ssh-key:
  exit: 2
  stderr: |
    ERROR no ssh key id specified
add-ssh-key nonsense:
  exit: 0
  stderr: |
    cannot add key "nonsense": invalid ssh key: nonsense
remove-ssh-key nobody:
  exit: 0
  stderr: |
    cannot remove key id "nobody": key not found: nobody
add-ssh-key 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl me@home':
  exit: 0
add-ssh-key 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl twice':
  exit: 0
  stderr: |
    cannot add key "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl twice": duplicate ssh key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl twice
ssh-keys:
  exit: 0
  stdout: |
    Keys used in model: admin/compare
    <mac>:<mac>:00:6e:5b:bd (me@home)
ssh-keys --full:
  exit: 0
  stdout: |
    Keys used in model: admin/compare
    ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl me@home
remove-ssh-key me@home:
  exit: 0
'ssh-keys #2':
  exit: 0
  stdout: |
    Keys used in model: admin/compare
'add-ssh-key ''ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl'' #2':
  exit: 0
'ssh-keys #3':
  exit: 0
  stdout: |
    Keys used in model: admin/compare
    <mac>:<mac>:00:6e:5b:bd
remove-ssh-key juju-client-key:
  exit: 0
  stderr: |
    cannot remove key id "juju-client-key": may not delete internal key: juju-client-key
whoami:
  exit: 0
  stdout: |
    Controller:  site
    Model:       compare
    User:        admin
whoami --format json:
  exit: 0
  stdout: |
    {"controller":"site","model":"compare","user":"admin"}
whoami --format yaml:
  exit: 0
  stdout: |
    controller: site
    model: compare
    user: admin
show-user:
  exit: 0
  stdout: |
    user-name: admin
    display-name: admin
    access: superuser
    date-created: <ago>
    last-connection: <ago>
show-user --format json:
  exit: 0
  stdout: |
    {"user-name":"admin","display-name":"admin","access":"superuser","date-created":"<ago>","last-connection":"<ago>"}
show-user --format yaml:
  exit: 0
  stdout: |
    user-name: admin
    display-name: admin
    access: superuser
    date-created: <ago>
    last-connection: <ago>
add-user:
  exit: 2
  stderr: |
    ERROR no username supplied
add-user bob:
  exit: 0
  stdout: |
    User "bob" added
    Please send this command to bob:
        juju register <token>

    "bob" has not been granted access to any models. You can use "juju grant" to grant access.
'add-user bob #2':
  exit: 1
  stderr: |
    ERROR failed to create user: user bob already exists
add-user BOB:
  exit: 1
  stderr: |
    ERROR failed to create user: user BOB already exists
add-user b/ad:
  exit: 1
  stderr: |
    ERROR invalid user name "b/ad"
add-user x@external:
  exit: 1
  stderr: |
    ERROR invalid user name "x@external"
add-user a b c:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["c"]
add-user cy 'Cy Young':
  exit: 0
  stdout: |
    User "Cy Young (cy)" added
    Please send this command to cy:
        juju register <token>

    "Cy Young (cy)" has not been granted access to any models. You can use "juju grant" to grant access.
users:
  exit: 0
  stdout: |
    Controller: site

    Name    Display name  Access     Date created    Last connection
    admin*  admin         superuser  <ago>   <ago>
    bob                   login      <ago>  never connected
    cy      Cy Young      login      <ago>   never connected
users --format json:
  exit: 0
  stdout: |
    [{"user-name":"admin","display-name":"admin","access":"superuser","date-created":"<ago>","last-connection":"<ago>"},{"user-name":"bob","access":"login","date-created":"<ago>","last-connection":"never connected"},{"user-name":"cy","display-name":"Cy Young","access":"login","date-created":"<ago>","last-connection":"never connected"}]
users --format yaml:
  exit: 0
  stdout: |
    - user-name: admin
      display-name: admin
      access: superuser
      date-created: <ago>
      last-connection: <ago>
    - user-name: bob
      access: login
      date-created: <ago>
      last-connection: never connected
    - user-name: cy
      display-name: Cy Young
      access: login
      date-created: <ago>
      last-connection: never connected
show-user cy:
  exit: 0
  stdout: |
    user-name: cy
    display-name: Cy Young
    access: login
    date-created: <ago>
    last-connection: never connected
show-user cy --format json:
  exit: 0
  stdout: |
    {"user-name":"cy","display-name":"Cy Young","access":"login","date-created":"<ago>","last-connection":"never connected"}
show-user cy --format yaml:
  exit: 0
  stdout: |
    user-name: cy
    display-name: Cy Young
    access: login
    date-created: <ago>
    last-connection: never connected
show-user cy --exact-time:
  exit: 0
  stdout: |
    user-name: cy
    display-name: Cy Young
    access: login
    date-created: <date> <time> +0000 UTC
    last-connection: never connected
show-user nobody:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR nobody: permission denied
show-user b/ad:
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR "b/ad" is not a valid username
show-user a b:
  exit: 2
  stderr: |
    ERROR unrecognized args: ["b"]
disable-user:
  exit: 2
  stderr: |
    ERROR no username supplied
disable-user nobody:
  exit: 1
  stderr: |
    ERROR permission denied
disable-user admin:
  exit: 1
  stderr: |
    ERROR failed to disable user: cannot disable controller model owner
disable-user b/ad:
  exit: 1
  stderr: |
    ERROR "b/ad" is not a valid username
enable-user:
  exit: 2
  stderr: |
    ERROR no username supplied
enable-user nobody:
  exit: 1
  stderr: |
    ERROR permission denied
enable-user admin:
  exit: 0
  stderr: |
    User "admin" enabled
enable-user b/ad:
  exit: 1
  stderr: |
    ERROR "b/ad" is not a valid username
remove-user --yes:
  exit: 2
  stderr: |
    ERROR no username supplied
remove-user --yes nobody:
  exit: 1
  stderr: |
    ERROR failed to delete user "nobody": user "nobody" not found
remove-user --yes admin:
  exit: 1
  stderr: |
    ERROR cannot delete controller owner "admin"
remove-user --yes b/ad:
  exit: 1
  stderr: |
    ERROR "b/ad" is not a valid username
disable-user cy:
  exit: 0
  stderr: |
    User "cy" disabled
'disable-user cy #2':
  exit: 0
  stderr: |
    User "cy" disabled
'users #2':
  exit: 0
  stdout: |
    Controller: site

    Name    Display name  Access     Date created    Last connection
    admin*  admin         superuser  <ago>   <ago>
    bob                   login      <ago>  never connected
'show-user cy #2':
  exit: 0
  stdout: |
    user-name: cy
    display-name: Cy Young
    access: ""
    date-created: <ago>
    last-connection: never connected
    disabled: true
users --all:
  exit: 0
  stdout: |
    Controller: site

    Name    Display name  Access     Date created    Last connection
    admin*  admin         superuser  <ago>   <ago>
    bob                   login      <ago>  never connected
    cy      Cy Young                 <ago>  never connected (disabled)
users --all --format json:
  exit: 0
  stdout: |
    [{"user-name":"admin","display-name":"admin","access":"superuser","date-created":"<ago>","last-connection":"<ago>"},{"user-name":"bob","access":"login","date-created":"<ago>","last-connection":"never connected"},{"user-name":"cy","display-name":"Cy Young","access":"","date-created":"<ago>","last-connection":"never connected","disabled":true}]
users --all --format yaml:
  exit: 0
  stdout: |
    - user-name: admin
      display-name: admin
      access: superuser
      date-created: <ago>
      last-connection: <ago>
    - user-name: bob
      access: login
      date-created: <ago>
      last-connection: never connected
    - user-name: cy
      display-name: Cy Young
      access: ""
      date-created: <ago>
      last-connection: never connected
      disabled: true
enable-user cy:
  exit: 0
  stderr: |
    User "cy" enabled
'enable-user cy #2':
  exit: 0
  stderr: |
    User "cy" enabled
'no: remove-user cy':
  exit: 1
  stdout: ''
  stderr: |
    ERROR user deletion aborted
'yes: remove-user cy':
  exit: 0
  stdout: |
    User "cy" removed
remove-user cy --yes:
  exit: 1
  stderr: |
    ERROR failed to delete user "cy": the user has already been permanently deleted
'show-user cy #3':
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR cy: permission denied
'users --all #2':
  exit: 0
  stdout: |
    Controller: site

    Name    Display name  Access     Date created    Last connection
    admin*  admin         superuser  <ago>   <ago>
    bob                   login      <ago>  never connected
add-user cy:
  exit: 0
  stdout: |
    User "cy" added
    Please send this command to cy:
        juju register <token>

    "cy" has not been granted access to any models. You can use "juju grant" to grant access.
change-user-password --reset:
  exit: 0
  stderr: |
    You cannot reset your own password.
    If you want to change it, please call `juju change-user-password` without --reset option.
change-user-password admin --reset:
  exit: 0
  stderr: |
    You cannot reset your own password.
    If you want to change it, please call `juju change-user-password` without --reset option.
change-user-password bob --reset:
  exit: 0
  stderr: |
    Password for "bob" has been reset.
    Ask the user to run:
         juju register <token>
change-user-password nobody --reset:
  exit: 1
  stderr: |
    ERROR permission denied
'''one\none\n'': change-user-password bob':
  exit: 0
  stderr: |
    new password:
    type new password again:
    Password for "bob" has been changed.
'''one\ntwo\n'': change-user-password bob':
  exit: 1
  stderr: |
    new password:
    type new password again:
    ERROR Passwords do not match
'''\n'': change-user-password bob':
  exit: 1
  stderr: |
    new password:
    ERROR you must enter a password
change-user-password bob --no-prompt:
  exit: 0
  stderr: |
    reading password from stdin...
    Password for "bob" has been changed.
change-user-password nobody --no-prompt:
  exit: 1
  stderr: |
    reading password from stdin...
    ERROR permission denied
change-user-password b/ad --no-prompt:
  exit: 1
  stderr: |
    ERROR user name "b/ad" not valid
'empty: change-user-password bob --no-prompt':
  exit: 1
  stderr: |
    reading password from stdin...
    ERROR password cannot be empty
grant:
  exit: 2
  stderr: |
    ERROR no user specified
grant bob:
  exit: 2
  stderr: |
    ERROR no permission level specified
grant bob read:
  exit: 2
  stderr: |
    ERROR You have specified a model access permission "read".
grant bob superuser compare:
  exit: 2
  stderr: |
    ERROR You have specified a controller access permission "superuser".
grant bob fly compare:
  exit: 2
  stderr: |
    ERROR "fly" model access not valid
grant bob fly:
  exit: 1
  stderr: |
    ERROR "fly" controller access not valid
grant bob read nowhere:
  exit: 1
  stderr: |
    ERROR model site:admin/nowhere not found
grant nobody read compare:
  exit: 1
  stderr: |
    ERROR could not grant model access: user "nobody" does not exist locally: user "nobody" not found
grant nobody superuser:
  exit: 1
  stderr: |
    ERROR could not grant controller access: user "nobody" does not exist locally: user "nobody" not found
grant b/ad read compare:
  exit: 1
  stderr: |
    ERROR invalid username: "b/ad"
grant bob read Bad_Name:
  exit: 2
  stderr: |
    ERROR model name "Bad_Name" not valid
revoke:
  exit: 2
  stderr: |
    ERROR no user specified
revoke bob:
  exit: 2
  stderr: |
    ERROR no permission level specified
revoke bob read:
  exit: 2
  stderr: |
    ERROR You have specified a model access permission "read".
revoke bob superuser compare:
  exit: 2
  stderr: |
    ERROR You have specified a controller access permission "superuser".
revoke bob fly compare:
  exit: 2
  stderr: |
    ERROR "fly" model access not valid
revoke bob fly:
  exit: 1
  stderr: |
    ERROR "fly" controller access not valid
revoke bob read nowhere:
  exit: 1
  stderr: |
    ERROR model site:admin/nowhere not found
revoke nobody read compare:
  exit: 1
  stderr: |
    ERROR could not revoke model access: model user "nobody" does not exist
revoke nobody superuser:
  exit: 1
  stderr: |
    ERROR could not look up controller access for user: user "nobody" not found
revoke b/ad read compare:
  exit: 1
  stderr: |
    ERROR invalid username: "b/ad"
revoke bob read Bad_Name:
  exit: 2
  stderr: |
    ERROR model name "Bad_Name" not valid
revoke bob read compare:
  exit: 1
  stderr: |
    ERROR could not revoke model access: model user "bob" does not exist
grant bob login:
  exit: 1
  stderr: |
    ERROR could not grant controller access: user already has "login" access or greater
revoke bob superuser:
  exit: 0
grant bob write compare:
  exit: 0
'grant bob write compare #2':
  exit: 1
  stderr: |
    ERROR user already has "write" access or greater
grant bob read compare:
  exit: 1
  stderr: |
    ERROR user already has "read" access or greater
grant bob admin compare:
  exit: 0
users compare:
  exit: 0
  stdout: |
    Name    Display name  Access  Last connection
    admin*  admin         admin   <ago>
    bob                   admin   never connected
users compare --format json:
  exit: 0
  stdout: |
    {"admin":{"display-name":"admin","access":"admin","last-connection":"<ago>"},"bob":{"access":"admin","last-connection":"never connected"}}
users compare --format yaml:
  exit: 0
  stdout: |
    admin:
      display-name: admin
      access: admin
      last-connection: <ago>
    bob:
      access: admin
      last-connection: never connected
revoke bob write compare:
  exit: 0
'users compare #2':
  exit: 0
  stdout: |
    Name    Display name  Access  Last connection
    admin*  admin         admin   <ago>
    bob                   read    never connected
grant cy read compare:
  exit: 0
revoke cy admin compare:
  exit: 0
'after revoking more than was held: users compare':
  exit: 0
  stdout: |
    Name    Display name  Access  Last connection
    admin*  admin         admin   <ago>
    bob                   read    never connected
    cy                    write   never connected
users nowhere:
  exit: 1
  stderr: |
    ERROR model site:admin/nowhere not found
grant bob superuser:
  exit: 0
'grant bob superuser #2':
  exit: 1
  stderr: |
    ERROR could not grant controller access: user already has "superuser" access or greater
show-user bob:
  exit: 0
  stdout: |
    user-name: bob
    access: superuser
    date-created: <ago>
    last-connection: never connected
revoke bob login:
  exit: 0
'show-user bob #2':
  exit: 0
  stdout: |
    user-name: bob
    access: ""
    date-created: <ago>
    last-connection: never connected
'revoke bob login #2':
  exit: 1
  stderr: |
    ERROR could not revoke controller access: controller user "bob" does not exist
'grant bob login #2':
  exit: 0
'a stranger: whoami':
  exit: 0
  stderr: |
    There is no current controller.
    Run juju controllers to see available controllers.
'a stranger: logout':
  exit: 1
  stderr: |
    ERROR No controllers registered.
'a stranger: login':
  exit: 1
  stderr: |
    ERROR no current controller
register <token>:
  exit: 0
  stderr: |
    Enter a new password:
    Confirm password:
    Enter a name for this controller [site]: Initial password successfully set for ana.

    Welcome, ana. You are now logged into "team".

    There are no models available.
'ana: whoami':
  exit: 0
  stdout: |
    Controller:  team
    Model:       <no-current-model>
    User:        ana
'ana: users':
  exit: 0
  stdout: |
    Controller: team

    Name  Display name  Access  Date created   Last connection
    ana*                login   <ago>  <ago>
'ana: show-user':
  exit: 0
  stdout: |
    user-name: ana
    access: login
    date-created: <ago>
    last-connection: <ago>
'ana: show-user bob':
  exit: 1
  stdout: |
    {}
  stderr: |
    ERROR bob: permission denied
'ana: add-user eve':
  exit: 1
  stderr: |
    ERROR permission denied (unauthorized access)
'ana: disable-user bob':
  exit: 1
  stderr: |
    ERROR permission denied (unauthorized access)
'ana: remove-user bob --yes':
  exit: 1
  stderr: |
    ERROR permission denied (unauthorized access)
'ana: grant ana superuser':
  exit: 1
  stderr: |
    ERROR permission denied
'ana: disabled-commands --all':
  exit: 2
  stderr: |
    ERROR current model for controller team not found
'ana: enable-destroy-controller':
  exit: 1
  stderr: |
    ERROR permission denied (unauthorized access)
'ana: change-user-password bob --reset':
  exit: 1
  stderr: |
    ERROR permission denied
'ana: login -u bob':
  exit: 1
  stderr: |
    ERROR cannot log into controller "team": already logged in as ana.

    Run "juju logout" first before attempting to log in as a different user.
'ana: logout':
  exit: 0
  stderr: |
    Logged out. You are no longer logged into any controllers.
'ana: logout #2':
  exit: 0
  stderr: |
    Logged out. You are no longer logged into any controllers.
'ana: whoami #2':
  exit: 0
  stderr: |
    You are not logged in to controller "team" and model "".
    Run juju login if you want to login.
'ana: users #2':
  exit: 1
  stderr: |
    ERROR account details for controller team not found
'ana: login --no-prompt':
  exit: 1
  stderr: |
    ERROR cannot log into controller "team": failed to authenticate request: unauthorized (unauthorized access)
'wrong: login -u ana --no-prompt':
  exit: 1
  stderr: |
    please enter password for ana on team:
    ERROR cannot log into controller "team": invalid entity name or password
login -c nowhere:
  exit: 1
  stderr: |
    ERROR controller "nowhere" does not exist
'asked: login':
  exit: 1
  stderr: |
    ERROR cannot log into controller "team": failed to authenticate request: unauthorized (unauthorized access)
'again: login -u ana':
  exit: 0
  stderr: |
    please enter password for ana on team:
    Welcome, ana. You are now logged into "team".

    Current model set to "admin/compare".
'reader: whoami':
  exit: 0
  stdout: |
    Controller:  team
    Model:       admin/compare
    User:        ana
'reader: users admin/compare':
  exit: 0
  stdout: |
    Name   Display name  Access  Last connection
    admin  admin         admin   <ago>
    ana*                 read    never connected
    bob                  read    never connected
'reader: ssh-keys':
  exit: 0
  stdout: |
    Keys used in model: admin/compare
    <mac>:<mac>:00:6e:5b:bd
'reader: disable-command all':
  exit: 1
  stderr: |
    ERROR permission denied
'reader: add-ssh-key ''ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl''':
  exit: 1
  stderr: |
    ERROR permission denied (unauthorized access)
'reader: grant ana admin admin/compare':
  exit: 1
  stderr: |
    ERROR permission denied
'two models: login -u ana --no-prompt':
  exit: 0
  stderr: |
    please enter password for ana on team:
    Welcome, ana. You are now logged into "team".

    There are 2 models available. Use "juju switch" to select
    one of them:
      - juju switch admin/compare
      - juju switch admin/controller
'ana: change-user-password':
  exit: 0
  stderr: |
    new password:
    type new password again:
    Your password has been changed.
'admin: logout':
  exit: 1
  stderr: |
    ERROR preventing account loss
